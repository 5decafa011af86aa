"""What the stages hand to executors: functions from stored files to stored files."""
