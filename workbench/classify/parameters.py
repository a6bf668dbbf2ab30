"""What can be set. Lengths are pixels at 500 ppi.

`ClassifyParameters` change the scores, and so need the print. A `Decision` only reads stored scores.
"""

from dataclasses import dataclass, replace
from typing import Self

from workbench.errors import WorkbenchError
from workbench.parameters import setting, settings_of, updated


@dataclass(frozen=True)
class FiducialParameters:
    spacing: int = setting(16, "Distance between fiducial lines", "px", (6, 48))
    angle: float = setting(0.0, "Clockwise turn of both sets of lines", "degrees", (-45, 45))


@dataclass(frozen=True)
class TurningParameters:
    smoothing: float = setting(8.0, "Smoothing of the ridge direction (one sigma)", "px", (2, 32))
    radius: float = setting(80.0, "Widest bend that counts as a curvature maximum", "px", (10, 400))


@dataclass(frozen=True)
class PseudoridgeParameters:
    steps: int = setting(200, "Most steps traced each way", "", (20, 400))
    max_turn: float = setting(40.0, "A trace stops at a sharper turn in one step", "degrees", (10, 90))
    max_tilt: float = setting(45.0, "Most tilt of a lobe at its sharpest point", "degrees", (0, 90))
    side_turn: float = setting(70.0, "Least turn on each side of a lobe", "degrees", (20, 180))


@dataclass(frozen=True)
class ClassifyParameters:
    turn_upright: bool = setting(True, "Turn a print that lies sideways or upside down")
    fiducials: FiducialParameters = FiducialParameters()
    turning: TurningParameters = TurningParameters()
    pseudoridge: PseudoridgeParameters = PseudoridgeParameters()


@dataclass(frozen=True)
class Switches:
    """Which classifiers take part in the fusion. Each description is the classifier's title."""

    hmm_horizontal: bool = setting(True, "HMM, horizontal")
    hmm_vertical: bool = setting(True, "HMM, vertical")
    trees: bool = setting(True, "Decision trees")
    pnn: bool = setting(True, "PNN")
    pseudoridge: bool = setting(True, "Pseudoridge")
    network: bool = setting(True, "Network")
    rules: bool = setting(True, "Core and delta rules")


@dataclass(frozen=True)
class Decision:
    priors: str = setting("natural", "How common each class is taken to be", choices=("natural", "uniform"))
    fusion: str = setting("linear", "How the classifiers are combined", choices=("linear", "neural"))
    backoff: str = setting("cost-aware", "How classes join the back-off set", choices=("cost-aware", "ratio"))
    accepted_error: float = setting(0.01, "Share of prints whose back-off set may miss", "", (0, 0.2))
    use: Switches = Switches()

    def __post_init__(self) -> None:
        for name, rule in settings_of(self).items():
            if rule.choices and getattr(self, name) not in rule.choices:
                raise WorkbenchError(f"{name} must be one of {', '.join(rule.choices)}.")
        if not 0 <= self.accepted_error <= 1:
            raise WorkbenchError(f"accepted_error is a share from 0 to 1, not {self.accepted_error!r}.")

    @property
    def active(self) -> tuple[str, ...]:
        """The names of the classifiers that are switched on."""
        return tuple(name for name, on in vars(self.use).items() if on)

    def switched(self, name: str, on: bool) -> Self:
        return replace(self, use=updated(self.use, {name: on}))

    def only(self, *names: str) -> Self:
        return replace(self, use=updated(self.use, dict.fromkeys(TITLES, False) | dict.fromkeys(names, True)))


TITLES = {name: rule.help for name, rule in settings_of(Switches).items()}
"""Each classifier's name and title, in the order of the likelihood grid."""
