"""What a stage, a task and a topic model are; the runner; and the changes that a study goes through."""
