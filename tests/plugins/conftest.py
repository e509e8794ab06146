# It can be imported only once a test has installed Hearts.
collect_ignore = ["pictured_hearts.py"]
