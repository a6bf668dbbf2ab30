"""Mask, orientation and period, by the method that the parameters name."""

from workbench.prints import Array
from workbench.ridges.gradient_flow import gradient_flow
from workbench.ridges.network_flow import network_flow
from workbench.ridges.parameters import FlowParameters
from workbench.ridges.records import Flow


def find_flow(image: Array, normalised: Array, parameters: FlowParameters) -> tuple[Flow, bool]:
    """The flow, and whether the ridges seem lighter than the valleys. Gradients cannot tell that."""
    if parameters.method == "gradient":
        return gradient_flow(normalised, parameters), False
    return network_flow(image, normalised, parameters)
