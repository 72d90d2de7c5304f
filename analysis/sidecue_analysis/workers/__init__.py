"""Working through the archive's queues."""
