"""Running jobs in turn and reporting their ratios, whatever the jobs are."""
