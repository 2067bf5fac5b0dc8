"""The one error type for a user's mistake, and the signal that stops a run."""


class HalluError(ValueError):
    """Bad input or usage. The message names the cause and the fix, and is safe to show as it is.

    `field` names the input at fault, so that the page can put the message beside it.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field

    def __reduce__(self) -> tuple[type["HalluError"], tuple[str, str | None]]:
        return type(self), (str(self), self.field)


class Cancelled(Exception):
    """The user stopped a run."""
