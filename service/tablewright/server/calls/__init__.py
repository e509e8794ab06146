"""The calls of the API, whichever transport has brought them.

edge.py does what every call needs: the API key, admission, parsing and the log line. service.py has the
calls that take one request, and the others have modules of their own. A handler returns its encoded reply,
or raises a `Refusal`, which statuses.py maps. Work that would stall the event loop goes through
offloading.py to other processes.
"""
