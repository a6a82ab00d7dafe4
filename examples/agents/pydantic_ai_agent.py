"""An agent on Pydantic AI, with awaited calls. Usage: pydantic_ai_agent.py POLICY openai-chat:MODEL QUESTION"""

import sys
from typing import Any

from pydantic_ai import Agent, Tool

from querygate import Gate

policy, model, question = sys.argv[1:]
# In an application this comes from the session, and never from the model.
caller = {"id": "u7", "tenant_id": 1}

tools = Gate.load(policy).toolset()


def as_tool(definition: dict[str, Any]) -> Tool[Any]:
    name = definition["name"]

    async def call(**arguments: Any) -> str:
        return (await tools.acall(name, arguments, caller, prompt=question)).text

    return Tool.from_schema(call, name, definition["description"], definition["inputSchema"])


agent = Agent(model, tools=[as_tool(definition) for definition in tools.definitions("mcp", caller)])
print(agent.run_sync(question).output)
