"""The `regression-course` command, which starts, re-runs and publishes the lessons."""
