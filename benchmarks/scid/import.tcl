# tkscid import.tcl DATABASE FILE.pgn
# Imports the file into a new database and prints how many games that holds.

lassign $argv database pgn

set base [sc_base create SCID4 $database]
sc_base import $base $pgn
puts [sc_base numGames $base]
sc_base close $base
