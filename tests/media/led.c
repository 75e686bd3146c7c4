// The LED example. Datagrams go only to a receiver that the test opens on 127.0.0.1.
#include "playback.h"
#include "sender.h"
#include "worlds.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SIDE = 64, FRAME = 3 * SIDE * SIDE };

static int led(const char *arguments)
{
    return shell(
        formatted("'%s' --frame-rate 0 %s", build_path("examples/led/evosim-led"), arguments));
}

static const movie *raw_frames(size_t width, size_t height, size_t frames)
{
    static movie raw;
    evo_buffer_free(&raw.pixels);
    raw = (movie){.width = width, .height = height, .frames = frames};
    assert_ok(evo_buffer_load(&raw.pixels, "out", &error));
    ck_assert_uint_eq(raw.pixels.size, 3 * width * height * frames);
    return &raw;
}

START_TEST(each_critter_lights_the_led_of_its_cell_in_its_colour)
{
    ck_assert_int_eq(led("critters seed=1 --raw --frames 3 --frame-every 50"), 0);
    const uint8_t *frame = frame_of(raw_frames(SIDE, SIDE, 3), 2);
    evo_world *world = run_world("critters", "", 1, 100);
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    const double *channels[] = {column_of(world, NULL, "red"), column_of(world, NULL, "green"),
                                column_of(world, NULL, "blue")};
    ck_assert_uint_gt(evo_world_population(world), 10);
    for (size_t i = 0; i < evo_world_population(world); i++)
        for (size_t j = 0; j < 3; j++)
            assert_quietly(frame[3 * (size_t)(y[i] * SIDE + x[i]) + j] == channels[j][i],
                           "critter %zu", i);
    evo_world_destroy(world);
}

START_TEST(every_world_moves_on_a_panel_of_another_shape)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        ck_assert_int_eq(led(formatted("%s seed=1 --raw --width 128 --height 33 --frames 2 "
                                       "--frame-every 25",
                                       evo_model_name(model))),
                         0);
        const movie *raw = raw_frames(128, 33, 2);
        ck_assert_msg(memcmp(frame_of(raw, 0), frame_of(raw, 1), 3 * 128 * 33) != 0, "%s is still",
                      evo_model_name(model));
    }
    evo_registry_destroy(registry);
}

static int open_receiver(struct sockaddr_in *address)
{
    *address = (struct sockaddr_in){AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof *address;
    int receiver = socket(AF_INET, SOCK_DGRAM, 0);
    ck_assert(bind(receiver, (struct sockaddr *)address, size) == 0
              && getsockname(receiver, (struct sockaddr *)address, &size) == 0);
    setsockopt(receiver, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 60},
               sizeof(struct timeval));
    return receiver;
}

static void assert_frames_arrive(size_t width, size_t height, size_t frames)
{
    struct sockaddr_in address;
    int receiver = open_receiver(&address);
    ck_assert_int_eq(led(formatted("critters seed=1 --raw --frames %zu --width %zu --height %zu "
                                   "--host 127.0.0.1 --port %d",
                                   frames, width, height, ntohs(address.sin_port))),
                     0);
    const char *header = formatted("P6\n%zu %zu\n255\n", width, height);
    size_t start = strlen(header), size = 3 * width * height;
    const movie *raw = raw_frames(width, height, frames);
    static char datagram[1 << 16];
    for (size_t i = 0; i < frames; i++) {
        ck_assert_int_eq(recv(receiver, datagram, sizeof datagram, 0), (ssize_t)(start + size));
        ck_assert_mem_eq(datagram, header, start);
        ck_assert(memcmp(datagram + start, frame_of(raw, i), size) == 0);
    }
    ck_assert_int_eq(recv(receiver, datagram, sizeof datagram, MSG_DONTWAIT), -1);
    close(receiver);
}

START_TEST(a_datagram_is_one_ppm_image_of_the_same_frame)
{
    assert_frames_arrive(SIDE, SIDE, 3);
    assert_frames_arrive(192, 64, 1);
    assert_frames_arrive(225, 97, 1); // the most pixels
}

START_TEST(address_that_refuses_is_passed_over_without_losing_a_frame)
{
    struct sockaddr_in deaf_address, address;
    int deaf = open_receiver(&deaf_address), receiver = open_receiver(&address);
    // Tied to one peer, it holds its port and refuses everyone else.
    ck_assert_int_eq(connect(deaf, (struct sockaddr *)&address, sizeof address), 0);
    struct addrinfo list[2] = {{.ai_family = AF_INET,
                                .ai_addrlen = sizeof address,
                                .ai_addr = (struct sockaddr *)&deaf_address},
                               {.ai_family = AF_INET,
                                .ai_addrlen = sizeof address,
                                .ai_addr = (struct sockaddr *)&address}};
    sender sender = {.addresses = list};
    ck_assert(!sender_send(&sender, "a", 1));
    list[0].ai_next = &list[1];
    for (const char *frame = "bc"; *frame; frame++) {
        char got;
        ck_assert(sender_send(&sender, frame, 1));
        ck_assert(recv(receiver, &got, 1, 0) == 1 && got == *frame);
    }
    sender_close(&sender);
    close(deaf);
    close(receiver);
}

// Frame 3 follows the start and two steps.
static bool restarts_at_frame_3(const char *arguments)
{
    static uint8_t next_start[FRAME];
    ck_assert_int_eq(led(formatted("critters seed=2 --raw --frames 1 %s", arguments)), 0);
    memcpy(next_start, frame_of(raw_frames(SIDE, SIDE, 1), 0), FRAME);
    ck_assert_int_eq(led(formatted("critters seed=1 --raw --frames 4 %s", arguments)), 0);
    return memcmp(frame_of(raw_frames(SIDE, SIDE, 4), 3), next_start, FRAME) == 0;
}

START_TEST(the_next_seed_follows_extinction_or_a_number_of_steps)
{
    ck_assert(restarts_at_frame_3("founders=1 max_age=2 breed_age=9"));
    ck_assert(restarts_at_frame_3("--restart-after 2"));
    ck_assert(!restarts_at_frame_3("--restart-after 0"));
}

START_TEST(it_takes_the_commands_flags_and_plug_ins)
{
    const char *plugin = build_path("examples/worlds/meadow.so");
    ck_assert_int_eq(
        led(formatted("meadow --plugin '%s' --seed 5 --set founders=9 --raw --frames 2", plugin)),
        0);
    raw_frames(SIDE, SIDE, 2);
    ck_assert_str_eq(read_file("err"), "evosim-led: a new world, with seed 5\n");
}

START_TEST(it_ends_when_its_reader_has_gone)
{
    ck_assert_int_eq(led("critters --raw | head -c 10"), 0);
    assert_contains(read_file("err"), "cannot write a frame");
}

START_TEST(mistakes_are_named_and_there_is_no_default_host)
{
    static const char *const mistakes[][2] = {
        {"critters --frames 1", "with --host or --raw"},
        {"--raw", "name a world"},
        {"critters --raw --width 0", "--width is \"0\""},
        {"critters --raw --width 192 --height 128", "more than the 21825 pixels"},
        {"critters --raw --frames -1", "--frames is \"-1\""},
        {"critters --raw --port", "needs a value"},
        {"critters --raw --colour", "unknown option"},
        {"critters --raw widht=8", "did you mean \"width\""},
        {"critters --raw --stats s.csv", "the panel does not take --stats"},
        {"critters --raw width", "not KEY=VALUE"},
    };
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        ck_assert_int_eq(led(mistakes[i][0]), 2);
        assert_contains(read_file("err"), mistakes[i][1]);
    }
}

TESTS(address_that_refuses_is_passed_over_without_losing_a_frame,
      each_critter_lights_the_led_of_its_cell_in_its_colour,
      every_world_moves_on_a_panel_of_another_shape, a_datagram_is_one_ppm_image_of_the_same_frame,
      the_next_seed_follows_extinction_or_a_number_of_steps, it_ends_when_its_reader_has_gone,
      it_takes_the_commands_flags_and_plug_ins, mistakes_are_named_and_there_is_no_default_host)
