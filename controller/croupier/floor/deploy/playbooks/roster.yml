- name: Tell the pit what each table should now be running
  hosts: all
  tasks:
    - name: Install the roster
      ansible.builtin.copy:
        src: "{{ roster }}"
        dest: "{{ root }}/etc/croupier/roster.json"
        mode: "0640"
        group: "{{ omit if root else 'croupier-pit' }}"
