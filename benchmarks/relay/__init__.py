"""One Sidecue process under load, beside other relays. `docs/performance.md` has the method."""
