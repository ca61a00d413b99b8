- name: Install the release and the settings, and restart on them
  hosts: all
  tasks:
    - name: Install Debian's packages
      ansible.builtin.apt:
        name: "{{ missing }}"
        update_cache: true
      when: missing | length > 0

    - block:
        - ansible.builtin.import_tasks: hand_over.yml

        - name: Unpack the bundle
          ansible.builtin.unarchive:
            src: "{{ bundle }}"
            dest: "{{ staging.path }}"
            extra_opts: ["--transform=s|^[^/]*|bundle|"]
          when: bundle is not none

        - name: Install its release beside the one that is running
          ansible.builtin.command:
            argv: [env, "DESTDIR={{ root }}", "PYTHON={{ ansible_python_interpreter }}", "EXTRAS={{ extras }}",
                   sh, "{{ staging.path }}/bundle/systemd/install.sh", --next]
          when: bundle is not none

        # This is one step on the computer itself, so that a link that fails cannot leave a table stopped.
        - name: Check the settings, await a break in play, restart, and go back if that fails
          ansible.builtin.command:
            argv: ["{{ root }}/opt/croupier/{{ release }}/bin/python", -I, -m, croupier.floor.deploy.switch,
                   "{{ root }}/", "{{ staging.path }}", "{{ runs }}", "{{ release }}", "{{ wait_s | string }}"]

        - name: Show the dealer's page from now on, and at each boot
          ansible.builtin.command:
            argv: [sh, -ec, '"$0" set-default multi-user.target; "$0" enable --now croupier-kiosk', "{{ root }}/bin/systemctl"]
          when: kiosk
      always:
        - ansible.builtin.import_tasks: tidy.yml
