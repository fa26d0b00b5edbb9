"""One module per framework, each with a `SUITE`: its pinned environments and its cases."""
