"""The window's side of `workbench bench`. Each public function runs in a process of its own."""
