import json


def act(view, action, **arguments):
    """A view's reply to one action, as the browser gets it: JSON, which has no NaN."""
    return json.loads(json.dumps(view.answer({"actions": [[action, arguments]]}), allow_nan=False))
