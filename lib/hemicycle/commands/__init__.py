"""What the commands that only read a study print."""
