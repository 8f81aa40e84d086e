"""What a survey counts of each level. Every count merges in the order of the seeds."""
