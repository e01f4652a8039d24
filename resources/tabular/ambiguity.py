"""A cell that can be read in two ways."""


class Ambiguous(Exception):
    """The reader adds the file and the line, and raises an InputError."""

    def __init__(self, text: str, problem: str) -> None:
        super().__init__(text, problem)
        self.text = text
        self.problem = problem
