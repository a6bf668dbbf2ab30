import numpy as np
import pytest
from PIL import Image

import workbench
from workbench.synthesis.samples import sample_path


@pytest.fixture(scope="package")
def loop():
    return workbench.analyse(workbench.load(sample_path("L"))[0])


@pytest.fixture(scope="package")
def on_a_page(loop):
    """The same loop at 1000 ppi, 600 px from the left of a page and 400 px from its top."""
    page = Image.new("L", (2000, 1800), 255)
    page.paste(Image.fromarray(loop.print.pixels).resize((1024, 1024), Image.Resampling.BICUBIC), (600, 400))
    return workbench.analyse(workbench.Print(np.asarray(page), ppi=1000))
