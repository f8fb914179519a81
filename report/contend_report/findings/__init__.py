"""The questions that open a run's page. Only this package knows families and cases by name."""

from .questions import Finding, findings_of

__all__ = ["Finding", "findings_of"]
