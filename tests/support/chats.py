"""Conversations in OpenAI's form, written briefly."""

import json


def system(text):
    return {"role": "system", "content": text}


def user(text):
    return {"role": "user", "content": text}


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def called(name, result, **arguments):
    """A call and its result."""
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    content = result if isinstance(result, str) else json.dumps(result)
    return [assistant(None, tool_calls=[call]), {"role": "tool", "tool_call_id": "c", "content": content}]
