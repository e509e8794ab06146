# They can be imported only once a test has installed Hearts.
collect_ignore = ["botless_hearts.py", "pictured_hearts.py"]
