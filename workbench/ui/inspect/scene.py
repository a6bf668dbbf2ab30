"""Keeps a canvas showing the chosen stage and layers of its print. Shapes are built on the worker."""

from workbench.layers import LAYERS
from workbench.layers.geometry import over_working_image
from workbench.layers.shapes import Shape
from workbench.ui.canvas import Canvas
from workbench.ui.entry import Entry
from workbench.ui.inspect.stages import STAGES, Stage
from workbench.ui.worker import Worker


class Scene:
    def __init__(self, canvas: Canvas, worker: Worker) -> None:
        self.canvas, self.worker = canvas, worker
        self._opacities: dict[str, float] = {}
        self._source: tuple[object, ...] = ()  # the results that `_built` was drawn from
        self._built: dict[str, list[Shape]] = {}
        self._staged: tuple[object, ...] = ()

    def show(self, entry: Entry | None, opacities: dict[str, float], stage: Stage) -> None:
        """Cheap when little has changed."""
        self.canvas.show_entry(entry)
        self._opacities = opacities
        analysis, classification = (entry.analysis, entry.classification) if entry else (None, None)
        source = (analysis, classification and (classification.scores, classification.top))
        if source != self._source:
            self._source, self._built = source, {}
        self._show_stage(entry, stage)
        missing = [layer for layer in LAYERS if layer.name in opacities and layer.name not in self._built]
        if analysis is None:
            self._built = dict.fromkeys(opacities, [])  # noqa: RUF024 (never changed)
        if analysis and missing:
            self.worker.submit(
                lambda _: {layer.name: layer.draw(analysis, classification) for layer in missing},
                self._paint,
                key=self,
                title="Drawing the layers",
            )
        else:
            self.worker.drop(self)
        self._paint({})

    def _paint(self, built: dict[str, list[Shape]]) -> None:
        """A layer keeps its old shapes for the moment that it takes to build the new."""
        self._built |= built
        for place, name in enumerate(layer.name for layer in LAYERS):
            shapes = self._built.get(name, self.canvas.shapes(name)) if name in self._opacities else []
            self.canvas.set_shapes(name, shapes, self._opacities.get(name, 1.0), depth=len(LAYERS) - place)

    def _show_stage(self, entry: Entry | None, stage: Stage) -> None:
        analysis = entry and entry.machine_analysis
        if (analysis, stage) == self._staged:
            return
        self._staged = analysis, stage
        if analysis and stage.image:
            image = stage.image(analysis.ridges)
            self.canvas.set_stand_in(image, over_working_image(analysis, image).box)
        else:
            self.canvas.set_stand_in(None)
        processed = analysis and stage is not STAGES[0]
        self.canvas.set_notice("stage", f"Processed image: {stage.help.lower()}" if processed else "")
