"""Many boards: in order, in constant memory, on several processes or a cluster, and safe against faults."""
