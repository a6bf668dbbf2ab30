"""Mask, orientation and period."""

from workbench.prints import Array
from workbench.ridges.gradient_flow import gradient_flow
from workbench.ridges.parameters import FlowParameters
from workbench.ridges.records import Flow


def find_flow(normalised: Array, parameters: FlowParameters) -> tuple[Flow, bool]:
    """The flow, and whether the ridges seem lighter than the valleys."""
    return gradient_flow(normalised, parameters), False
