"""The one error that users are meant to see."""


class Refusal(Exception):
    """Bad input. The message names the cause and says what to type instead.

    `span` is where the fault lies in the text that was being read, as a slice's start and stop.
    """

    def __init__(self, message: str, span: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.span = span
