"""An agent on OpenAI's SDK. Usage: openai_agent.py POLICY MODEL QUESTION"""

import sys
from typing import Any

from openai import OpenAI

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

tools = Gate.load(policy).toolset()
client = OpenAI()
messages: list[Any] = [{"role": "user", "content": question}]
for _ in range(10):
    completion = client.chat.completions.create(
        model=model, messages=messages, tools=tools.definitions("openai", caller)
    )
    message = completion.choices[0].message
    if not message.tool_calls:
        print(message.content)
        break
    messages.append(message)
    messages += [tools.dispatch("openai", call, caller, prompt=question) for call in message.tool_calls]
else:
    sys.exit("The model gave no answer in ten steps.")
