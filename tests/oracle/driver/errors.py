"""The one failure that the driver reports without a traceback."""


class OracleError(Exception):
    """The oracle could not do its job, as opposed to having found a difference."""
