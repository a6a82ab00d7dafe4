"""An agent on LangChain. Usage: langchain_agent.py POLICY openai:MODEL QUESTION"""

import sys

from langchain.agents import create_agent

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

agent = create_agent(model, Gate.load(policy).toolset().for_langchain(caller, prompt=question))
print(agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].text)
