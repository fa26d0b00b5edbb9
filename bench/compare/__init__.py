"""Times opsem beside its peers. See docs/performance.md."""
