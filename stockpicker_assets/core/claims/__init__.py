"""The claim checker: falsifiers, the reading of prose, verdicts, and the audit."""
