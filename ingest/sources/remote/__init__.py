"""Sources that are named by a URL. Only urls.py is loaded until one is given."""
