"""The searches that play games through, a file at a time, on threads or on a cluster."""
