# Builds the plug-in against an installed libevosim.
CFLAGS = -O3 -fno-math-errno

haven.so: haven.c
	$(CC) $(CFLAGS) -shared -fPIC $< $$(pkg-config --cflags --libs evosim) -lm -o $@
