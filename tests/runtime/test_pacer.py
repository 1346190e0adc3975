import asyncio

from rulekeeper.runtime.pacer import TURNS_PER_PASS, Pacer


async def test_waiting_work_goes_in_order_and_lets_other_work_in_between():
    pacer, done = Pacer(), []

    async def work(number):
        await pacer.turn()
        done.append(number)

    tasks = [asyncio.create_task(work(number)) for number in range(100)]
    for _ in range(3):
        await asyncio.sleep(0)
    assert 0 < len(done) <= 3 * TURNS_PER_PASS
    await asyncio.gather(*tasks)
    assert done == list(range(100))


async def test_a_task_that_has_left_the_queue_holds_nobody_up():
    pacer = Pacer()
    tasks = [asyncio.create_task(pacer.turn()) for _ in range(100)]
    await asyncio.sleep(0)
    for task in tasks[:-1]:
        task.cancel()
    await tasks[-1]
    assert len(pacer) == 0
