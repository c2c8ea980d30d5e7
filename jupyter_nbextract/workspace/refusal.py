"""A request that cannot be met, in a form that crosses from a worker to the server."""


class Refusal(Exception):
    def __init__(self, status: int, reason: str, message: str) -> None:
        super().__init__(status, reason, message)
        self.status, self.reason, self.message = status, reason, message


def not_found(path: str) -> Refusal:
    return Refusal(404, "not-found", f"There is no file at {path!r}.")
