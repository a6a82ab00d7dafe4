"""An agent on Anthropic's SDK. Usage: anthropic_agent.py POLICY MODEL QUESTION"""

import sys
from typing import Any

from anthropic import Anthropic

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

tools = Gate.load(policy).toolset()
client = Anthropic()
messages: list[Any] = [{"role": "user", "content": question}]
for _ in range(10):
    message = client.messages.create(
        model=model, max_tokens=4096, messages=messages, tools=tools.definitions("anthropic", caller)
    )
    calls = [block for block in message.content if block.type == "tool_use"]
    if not calls:
        print("".join(block.text for block in message.content if block.type == "text"))
        break
    results = [tools.dispatch("anthropic", call, caller, prompt=question) for call in calls]
    messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]
else:
    sys.exit("The model gave no answer in ten steps.")
