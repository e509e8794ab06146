"""Players for the tests of `tablewright match`."""

import os
import random
import sys
import threading

from tablewright_client import plugin_data

NOT_A_FUNCTION = 7
seen = []


def at_random(view, actions):
    return random.choice(actions)


def passes(view, actions):
    seen.append(view)
    return "pass" if "pass" in actions else actions[0]


def bids_big_pepper(view, actions):
    seen.append(view)
    return actions[-1] if "pass" in actions else actions[0]


def shows_low(view, actions):
    assert [hand is not None for hand in plugin_data(view.plugin.data)["hands"]].count(True) == 1
    return min(actions, key=lambda action: action[-1])


def chatters(view, actions):
    print("thinking")
    return actions[0]


def raises(view, actions):
    raise KeyError("no \x1b[2J plan")


def exits(view, actions):
    sys.exit(0)


def dies(view, actions):
    os._exit(1)


def hangs(view, actions):
    print("stuck", flush=True)
    threading.Event().wait()


def forgets_to_return(view, actions):
    pass


def plays_too_soon(view, actions):
    return "play JH"


def mumbles(view, actions):
    return "hmm"


def resigns(view, actions):
    return "resign"
