"""An agent on LangChain. Usage: langchain_agent.py POLICY openai:MODEL QUESTION"""

import sys
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

tools = Gate.load(policy).toolset()


def as_tool(definition: dict[str, Any]) -> StructuredTool:
    name = definition["name"]

    def call(**arguments: Any) -> str:
        return tools.call(name, arguments, caller, prompt=question).text

    return StructuredTool(
        name=name, description=definition["description"], args_schema=definition["inputSchema"], func=call
    )


agent = create_agent(model, [as_tool(definition) for definition in tools.definitions("mcp", caller)])
print(agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].text)
