"""The benchmarks of docs/performance.md, one script to each."""
