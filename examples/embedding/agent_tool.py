"""An agent's code tool: state lasts between turns, tools are host functions, and one of them gives the final answer."""

import asyncio

import fathom

PRICES = {"tea": 3.5, "scone": 2.25, "jam": 1.0}

# What a model might write, turn by turn, on seeing each observation.
TURNS = [
    "total = sum(price(item) * count for item, count in order.items())",
    "order['scone'] = order.pop('scones')\nwhile order: pass",
    "total = sum(price(item, discount=0.2) * count for item, count in order.items())\nprint(order)\ntotal",
    "final_answer(round(total, 2))",
]


async def price(item: str, discount: float = 0) -> float:
    await asyncio.sleep(0.01)  # as a database would take
    return PRICES[item] * (1 - discount)


def final_answer(answer: object) -> None:
    raise fathom.Stop(answer)


def observation(result: fathom.Result) -> str:
    """What the model gets to see."""
    if result.exception is not None:
        return f"{result.stdout}{result.exception.type}: {result.exception.message}"
    return result.stdout + (result.detail or repr(result.value))


async def main() -> None:
    tools: fathom.Functions = {"price": price, "final_answer": final_answer}
    async with (
        fathom.AsyncPool() as pool,
        pool.session(tools, time_limit=0.5, call_limit=100, output_limit="8K", truncate_output=True) as session,
    ):
        await session.run("", inputs={"order": {"tea": 2, "scones": 4}})
        for code in TURNS:
            result = await session.run(code)
            if result.stopped:
                print("Answer:", result.value)
                break
            print("Observation:", observation(result))


if __name__ == "__main__":
    asyncio.run(main())
