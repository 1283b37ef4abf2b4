def test_a_turn_is_played_and_a_pulled_cable_is_noticed(table):
    table.set("board.sensor_kind=pcf8575")
    table.position("red=T5,H,H,H blue=H,H,H,H turn=red")
    table.pop(3)
    table.move("T5", "T8")
    assert (table.state["pegs"]["red"][0], table.state["turn"]) == ("T8", "blue")

    table.play("unplug")
    assert table.state["faults"] == ["link"]
