- name: Put the people in force, with no restart
  hosts: all
  tasks:
    - block:
        - ansible.builtin.import_tasks: hand_over.yml

        - name: Install the accounts and the roster, and reload the broker
          ansible.builtin.command:
            argv: [env, "DESTDIR={{ root }}", sh, "{{ staging.path }}/install.sh", --people]
      always:
        - ansible.builtin.import_tasks: tidy.yml
