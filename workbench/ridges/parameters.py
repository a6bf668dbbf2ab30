"""One parameter record for each stage of the ridge pipeline. Lengths are pixels at 500 ppi."""

from dataclasses import dataclass

from workbench.parameters import setting


@dataclass(frozen=True)
class FlowParameters:
    method: str = setting(
        "network", "How mask, orientation and period are found", choices=("network", "gradient")
    )
    window: float = setting(8.0, "Smoothing of the gradient method's orientation", "px", (2, 32))
    foreground: float = setting(0.5, "Least ridge evidence that counts as print", "", (0.05, 0.95))


@dataclass(frozen=True)
class EnhanceParameters:
    along: float = setting(4.5, "Reach of the filter along the ridges (one sigma)", "px", (1, 6))
    across: float = setting(4.3, "Reach of the filter across the ridges (one sigma)", "px", (1, 6))


@dataclass(frozen=True)
class SkeletonParameters:
    level: float = setting(0.0, "Filter response above which a pixel is ridge", "", (-0.5, 0.5))


@dataclass(frozen=True)
class MinutiaeParameters:
    shortest: int = setting(8, "Spurs, islands and bridges shorter than this are dropped", "px", (0, 20))
    margin: int = setting(6, "Minutiae this near the edge of the print are dropped", "px", (0, 40))
    reliability: float = setting(0.15, "Least reliability of a minutia", "", (0, 1))


@dataclass(frozen=True)
class SingularParameters:
    certainty: float = setting(0.2, "Least certainty of a core or delta", "", (0, 1))


@dataclass(frozen=True)
class RidgeParameters:
    flow: FlowParameters = FlowParameters()
    enhance: EnhanceParameters = EnhanceParameters()
    skeleton: SkeletonParameters = SkeletonParameters()
    minutiae: MinutiaeParameters = MinutiaeParameters()
    singular: SingularParameters = SingularParameters()
