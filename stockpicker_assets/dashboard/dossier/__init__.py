"""The dossier page: the controls on the left, the live screen, and the tabs of a run."""
