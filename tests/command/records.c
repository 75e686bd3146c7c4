// Fossils and species from the command line.
#include "shell.h"

#define RUN "run ecosystem --seed 3 --set species_gap=0.01 --set species_interval=4 "

START_TEST(resumed_run_writes_the_fossils_and_species_of_an_unbroken_one)
{
    evosim(0, RUN "--steps 30 --fossils whole.csv --species whole.nwk");
    evosim(0, RUN "--steps 25 --set fossils=on --save half.evo");
    evosim(0, "run half.evo --steps 5 --fossils legs.csv --species legs.nwk");
    assert_same_file("legs.csv", "whole.csv");
    assert_same_file("legs.nwk", "whole.nwk");
    assert_contains(read_file("whole.nwk"), "(Alara:");
    assert_contains(read_file("whole.csv"), "id,step,group,living\n");

    assert_contains(evosim(0, "inspect half.evo"),
                    "Dates of fossils:\n  0, 10, 20\n\nMembers of living species:\n  Alara ");
    assert_contains(evosim(0, "inspect half.evo --json"),
                    "}, \"fossil_dates\": [0, 10, 20], \"species\": {\"Alara\": ");
}
END_TEST

START_TEST(flag_turns_species_on_and_agents_are_named_by_them)
{
    evosim(0,
           "run critters --set founders=3 --steps 0 --species s.csv --agents a.csv --save s.evo");
    ck_assert_str_eq(read_file("s.csv"),
                     "id,name,parent,group,arose,died,members\n1,Alara,0,,0,,3\n");
    assert_contains(read_file("a.csv"), ",Alara\n");
    assert_contains(evosim(0, "inspect s.evo --agent 1 --json"), "\"species\": \"Alara\"");
}
END_TEST

START_TEST(fossils_of_a_date_are_the_genomes_that_lived_then)
{
    evosim(0, "run critters --seed 1 --set founders=9 --steps 10 --genomes then.json");
    evosim(0, "run critters --seed 1 --set founders=9 --steps 30 --set fossils=on --save s.evo");
    evosim(0, "run s.evo --steps 0 --genomes fossils.json --fossil-date 10");
    assert_same_file("fossils.json", "then.json");
    assert_contains(evosim(2, "run s.evo --steps 0 --genomes no.json --fossil-date 15"),
                    "the nearest dates are 10 and 20");
}
END_TEST

START_TEST(what_cannot_be_written_is_refused_before_the_run)
{
    assert_contains(evosim(2, "run critters --species s.csv --set species_gap=0"),
                    "--species needs a species_gap above 0");
    assert_contains(evosim(2, "run critters --fossils f.csv --set fossils=off"),
                    "--fossils needs fossils that are not off");
    assert_contains(evosim(2, "run critters --species s.json"), "ends in .csv or .nwk");
    assert_contains(evosim(2, "run critters --genomes g.json --fossil-date 10"),
                    "--fossil-date needs --steps 0");
}
END_TEST

TESTS(resumed_run_writes_the_fossils_and_species_of_an_unbroken_one,
      flag_turns_species_on_and_agents_are_named_by_them,
      fossils_of_a_date_are_the_genomes_that_lived_then,
      what_cannot_be_written_is_refused_before_the_run)
