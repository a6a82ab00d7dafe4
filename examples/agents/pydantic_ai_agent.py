"""An agent on Pydantic AI, with awaited calls. Usage: pydantic_ai_agent.py POLICY openai-chat:MODEL QUESTION"""

import sys

from pydantic_ai import Agent

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

agent = Agent(model, tools=Gate.load(policy).toolset().for_pydantic_ai(caller, prompt=question))
print(agent.run_sync(question).output)
