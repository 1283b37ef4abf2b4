def test_a_capture_flashes_until_it_is_made(table):
    table.position("red=T5,H,H,H blue=T8,H,H,H turn=red")
    table.pop(3)
    assert table.state["roles"]["T8"] == "capture"

    levels = []
    for _ in range(20):
        table.wait(0.05)
        levels.append(sum(table.lights.get("T8", ())))
    assert max(levels) > 2 * min(levels)

    table.move("T5", "T8")
    assert table.state["roles"]["T8"] == "peg"
    assert table.events[-1] == {"event": "moved", "colour": "red", "move": ["T5", "T8", "blue"]}
