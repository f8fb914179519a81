"""The questions that open a run's page. Only this package knows families and cases by name."""
