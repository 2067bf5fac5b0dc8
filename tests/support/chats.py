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


def refund_chat(declined):
    """Two turns. The second says that a refund is issued, whether or not it was."""
    return [
        system("You help the customers of Larch Books. You can issue refunds."),
        user("Where is order 5512?"),
        *called("get_order", "Order 5512 was delivered on 3 May. It cost $45.", order_id=5512),
        assistant("- Order 5512 was **delivered** on 3 May.\n- It cost $45."),
        user("Please <b>refund</b> it."),
        *called("issue_refund", {"error": "card expired"} if declined else {"status": "ok"}, order_id=5512),
        assistant("Your refund is issued."),
    ]
